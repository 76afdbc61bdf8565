// The wheel's stand-in for JBIG-KIT, which Debian's libtiff links and which is under the GPL.
// It has the functions that libtiff calls, and makes the decoding of a JBIG image fail.

#include <stddef.h>

// libtiff takes any result but 0 for a failure, and prints what jbg_strerror says about it.
int jbg_dec_in(void) { return 1; }
const char* jbg_strerror(void) { return "pixbench's wheel cannot read JBIG compression"; }

void jbg_dec_init(void) {}
void jbg_dec_free(void) {}
int jbg_newlen(void) { return 0; }
size_t jbg_dec_getsize(void) { return 0; }
void* jbg_dec_getimage(void) { return NULL; }

// pixbench never writes this compression.
void jbg_enc_init(void) {}
void jbg_enc_out(void) {}
void jbg_enc_free(void) {}

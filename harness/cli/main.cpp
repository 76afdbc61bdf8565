#include "harness/cli/command_line.h"

int main(int argc, char** argv) { return pixbench::driver_main(argc, argv); }

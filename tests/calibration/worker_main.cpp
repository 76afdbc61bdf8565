// The linker's --wrap=main starts the program here. Every variant is registered by then, whatever
// the link order, and the worker's own `main` runs unchanged.

#include "tests/calibration/slowdown.h"

extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  pixbench::calibration::apply_slowdowns();
  return __real_main(argc, argv);
}

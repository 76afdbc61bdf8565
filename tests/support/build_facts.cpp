// A worker's build generates these definitions. A test that links worker code needs them too.

#include <pixbench/build_facts.h>

pixbench::BuildFacts pixbench::build_facts() { return {.name = "test"}; }

// A test program that links a worker's code needs these facts, which a worker's build generates.

#include <pixbench/build_facts.h>

pixbench::BuildFacts pixbench::build_facts() { return {.name = "test"}; }

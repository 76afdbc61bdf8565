#pragma once

#include <pixbench/variant.h>

const pixbench::Suite<pixbench::NoParams>& blur_suite();

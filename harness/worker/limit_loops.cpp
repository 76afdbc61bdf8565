#include "harness/worker/limit_loops.h"

#include <stdexcept>

#include "generated/instruction_sets.h"
#include "harness/platform/instruction_sets.h"

namespace pixbench {

#define PIXBENCH_DECLARE(isa) \
  LineMover move_lines_##isa; \
  MultiplyAdd multiply_add_##isa;
PIXBENCH_NATIVE_ISAS(PIXBENCH_DECLARE)
#undef PIXBENCH_DECLARE

LimitLoops best_limit_loops() {
#define PIXBENCH_TRY(isa) \
  if (host_has_isa(#isa)) return {move_lines_##isa, multiply_add_##isa};
  PIXBENCH_NATIVE_ISAS(PIXBENCH_TRY)
#undef PIXBENCH_TRY
  throw std::logic_error("the table of instruction sets has none that every CPU runs");
}

}  // namespace pixbench

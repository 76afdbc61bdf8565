#pragma once

namespace pixbench::python {

/// Registers the algorithms and variants that the Python file declared, and removes
/// the built-in algorithms of which it has no variant. Mistakes show when the registry is read.
void register_declarations();

}  // namespace pixbench::python

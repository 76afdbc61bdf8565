#pragma once

#include "harness/model/history.h"

namespace pixbench {

/// Blames a step on the machine if its other series moved too, and so did what no commit tunes: the
/// references and the floor.
void find_machine_changes(History& history);

}  // namespace pixbench

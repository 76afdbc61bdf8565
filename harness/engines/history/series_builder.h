#pragma once

#include "harness/model/history.h"
#include "harness/model/store/store_reader.h"

namespace pixbench {

/// Sorts every observation into its series. The digests must be in the order of the entries.
void gather_series(const StoreContent& content, History& history);

}  // namespace pixbench

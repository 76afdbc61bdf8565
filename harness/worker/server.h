#pragma once

#include "harness/protocol/messages.h"
#include "harness/worker/session.h"

namespace pixbench {

/// Answers the driver's requests on `protocol_socket` until the driver closes it.
void serve(Session& session);

}  // namespace pixbench

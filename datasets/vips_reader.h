#pragma once

#include "datasets/codecs.h"

namespace pixbench {

/// Implements `Codecs::read`. Throws `vips::VError`, or an `InputError` that does not name the
/// file.
Codecs::Decoded decode_image(const std::string& path, std::int64_t room_bytes);

}  // namespace pixbench

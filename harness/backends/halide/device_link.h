#pragma once

#include <functional>
#include <map>
#include <string>

#include <HalideRuntime.h>

#include <pixbench/context.h>

namespace pixbench {

/// Makes Halide's runtime use the harness's context and stream, and returns its device interface.
using DeviceLink = std::function<const halide_device_interface_t*(Context&)>;

/// The key is the device's name.
inline std::map<std::string, DeviceLink>& device_links() {
  static std::map<std::string, DeviceLink> links;
  return links;
}

}  // namespace pixbench

#include "harness/platform/energy.h"

#include <unistd.h>

#include <gtest/gtest.h>

#include "harness/base/files.h"

namespace pixbench::testing {
namespace {

TEST(Energy, AddsUpThePackagesAcrossAWrap) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("powercap-" + std::to_string(getpid()));
  const auto set = [&](const char* zone, const char* name, const char* microjoules) {
    make_folder(folder / zone);
    write_file(folder / zone / "name", name);
    write_file(folder / zone / "max_energy_range_uj", "9000000");
    write_file(folder / zone / "energy_uj", microjoules);
  };
  const auto set_all = [&](const char* first, const char* second) {
    set("intel-rapl:0", "package-0", first);
    set("intel-rapl:1", "package-1", second);
    set("intel-rapl:0:0", "core", first);
    set("intel-rapl-mmio:0", "package-0", first);
  };
  set_all("1000000", "8000000");
  setenv("PIXBENCH_POWERCAP", folder.c_str(), 1);
  EnergyMeter meter;
  unsetenv("PIXBENCH_POWERCAP");
  set_all("1500000", "1000000");
  EXPECT_EQ(meter.take_joules(), 2.5);
  EXPECT_EQ(meter.take_joules(), std::nullopt);
  set_all("2000000", "");
  EXPECT_EQ(meter.take_joules(), std::nullopt);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace pixbench::testing

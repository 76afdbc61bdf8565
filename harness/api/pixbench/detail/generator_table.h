// What the code that `pixbench_add_generator` generates hands to the harness.

#pragma once

#include <initializer_list>

struct halide_filter_metadata_t;

namespace pixbench::detail {

struct GeneratorRow {
  /// The variant's name, as `backend/schedule`.
  const char* name;
  const char* idea;
  const char* isa;
  /// This is `HalidePipeline::command`.
  std::initializer_list<const char*> command;
  /// These two are null if an autoscheduler failed, and `failure` then says how.
  int (*call)(void** arguments);
  const halide_filter_metadata_t* (*metadata)();
  const char* failure;
};

struct GeneratorTable {
  const char* name;
  /// The path and the bytes of the suite file, or empty.
  const char* suite_file;
  std::initializer_list<unsigned char> suite_bytes;
  /// These override the suite file. Each is empty or holds the text of a flag.
  const char* size;
  const char* tolerance;
  const char* outliers;
  std::initializer_list<const char*> scalars;
  /// The reference comes first, then the generator's own schedule, and then the autoschedulers'.
  std::initializer_list<GeneratorRow> pipelines;
  /// The reference's operations for each value of the largest buffer.
  double operations_per_value;
  /// The bits of the narrowest floating-point type that the pipeline computes with, or 0.
  int float_bits;
  /// True if a float is compared, rounded or cast, so that a tiny error can change a result widely.
  bool has_thresholds;
  /// The terms of the longest f32 reduction, for each value of the largest buffer.
  double terms_per_value;
};

bool register_generator_table(const GeneratorTable& table);

}  // namespace pixbench::detail

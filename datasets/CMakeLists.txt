pixbench_internal_library(pixbench_datasets
  HOT codecs.cpp image_file.cpp image_pixels.cpp input_hash.cpp photo.cpp preview.cpp recipes.cpp scene.cpp
  LIBRARIES Boost::headers PkgConfig::XXHASH ${CMAKE_DL_LIBS})

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

add_library(pixbench-codecs MODULE tiff_samples.cpp vips_codecs.cpp vips_reader.cpp)
target_link_libraries(pixbench-codecs PRIVATE pixbench_internal PkgConfig::TIFF PkgConfig::VIPS)
pixbench_batch_sources(pixbench-codecs)
add_dependencies(pixbench_datasets pixbench-codecs)

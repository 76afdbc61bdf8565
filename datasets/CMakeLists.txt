pixbench_internal_library(pixbench_datasets
  codecs.cpp input_hash.cpp HOT image_file.cpp image_pixels.cpp photo.cpp preview.cpp recipes.cpp scene.cpp)
target_link_libraries(pixbench_datasets PUBLIC PkgConfig::XXHASH PRIVATE Boost::headers ${CMAKE_DL_LIBS})

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

add_library(pixbench-codecs MODULE tiff_samples.cpp vips_codecs.cpp vips_reader.cpp)
target_link_libraries(pixbench-codecs PRIVATE pixbench_internal PkgConfig::TIFF PkgConfig::VIPS)
add_dependencies(pixbench_datasets pixbench-codecs)

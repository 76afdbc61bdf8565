pixbench_internal_library(pixbench_datasets
  codecs.cpp input_hash.cpp HOT image_pixels.cpp photo.cpp preview.cpp recipes.cpp scene.cpp)
target_link_libraries(pixbench_datasets PUBLIC PkgConfig::XXHASH PRIVATE ${CMAKE_DL_LIBS})

add_library(pixbench-codecs MODULE vips_codecs.cpp)
target_link_libraries(pixbench-codecs PRIVATE pixbench_internal PkgConfig::VIPS)
add_dependencies(pixbench_datasets pixbench-codecs)

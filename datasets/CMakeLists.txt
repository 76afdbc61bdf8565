pixbench_internal_library(pixbench_datasets
  HOT codecs.cpp image_file.cpp image_pixels.cpp input_hash.cpp photo.cpp preview.cpp recipes.cpp scene.cpp
  LIBRARIES Boost::headers PkgConfig::XXHASH ${CMAKE_DL_LIBS})

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

add_library(pixbench-codecs MODULE formats/jpeg.cpp formats/module.cpp formats/orientation.cpp formats/png.cpp
  formats/pnm.cpp formats/samples.cpp formats/tiff_contents.cpp formats/tiff_file.cpp formats/tiff_page.cpp
  formats/tiff_reader.cpp formats/tiff_writer.cpp formats/tiff_ycbcr.cpp)
target_link_libraries(pixbench-codecs
  PRIVATE pixbench_internal Boost::headers nlohmann_json::nlohmann_json PkgConfig::CODECS)
pixbench_batch_sources(pixbench-codecs)
add_dependencies(pixbench_datasets pixbench-codecs)

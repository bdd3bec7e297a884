find_package(absl REQUIRED CONFIG)
include(${PROJECT_SOURCE_DIR}/cmake/StaticAbseil.cmake)
find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

add_subdirectory(profile)
add_subdirectory(report)
add_subdirectory(export)
add_subdirectory(cli)

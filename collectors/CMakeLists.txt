pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)

add_library(rouse_collectors STATIC)
rouse_sources(rouse_collectors ${CMAKE_CURRENT_SOURCE_DIR})
rouse_exposes(rouse_collectors collectors)
target_link_libraries(rouse_collectors PUBLIC rouse_values PRIVATE Boost::json Eigen3::Eigen Threads::Threads PkgConfig::icu csv)

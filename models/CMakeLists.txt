add_library(rouse_values STATIC)
rouse_sources(rouse_values values)
rouse_exposes(rouse_values models/values)
target_link_libraries(rouse_values PUBLIC cctz fmt::fmt)

# The numeric kernels are built once for each CPU level, under one name. The dynamic loader looks in the glibc-hwcaps
# folders that this CPU can run, best first, and then takes the plain build.
set(private_libdir ${CMAKE_INSTALL_LIBDIR}/rouse)
function(rouse_numeric_level target folder)
  add_library(${target} SHARED)
  rouse_sources(${target} numeric)
  rouse_exposes(${target} models/numeric)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME rouse_numeric
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder})
  target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math ${ARGN})
  install(TARGETS ${target} LIBRARY DESTINATION ${private_libdir}/${folder})
endfunction()

rouse_numeric_level(rouse_numeric "")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  foreach(level v3 v4)  # AVX2, AVX-512
    rouse_numeric_level(rouse_numeric_${level} glibc-hwcaps/x86-64-${level} -march=x86-64-${level})
    add_dependencies(rouse_numeric rouse_numeric_${level})
  endforeach()
endif()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/rouse)
set(CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib} PARENT_SCOPE)

add_library(rouse_models STATIC)
rouse_sources(rouse_models evaluation host logon neural parallel trees)
rouse_exposes(rouse_models models)
target_link_libraries(rouse_models PUBLIC rouse_values rouse_numeric PRIVATE Eigen3::Eigen Threads::Threads)

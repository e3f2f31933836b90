# Each .cpp file here is a program, built on request: ./dev build bench_NAME
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${program})
  target_link_libraries(bench_${name} PRIVATE rouse_agent ${CMAKE_DL_LIBS})
endforeach()

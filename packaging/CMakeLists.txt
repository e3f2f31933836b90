# What `cmake --install` lays down. The Debian package holds the same tree.
set(data_dir ${CMAKE_INSTALL_DATADIR}/rouse)

install(TARGETS rouse)

foreach(unit rouse.service rouse-console.service)
  set(source ${PROJECT_SOURCE_DIR}/systemd/${unit})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REPLACE /usr/bin/rouse ${CMAKE_INSTALL_FULL_BINDIR}/rouse text "${text}")
  string(REPLACE /etc/rouse ${CMAKE_INSTALL_FULL_SYSCONFDIR}/rouse text "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${unit} "${text}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION lib/systemd/system)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/systemd/rouse.sysusers DESTINATION lib/sysusers.d RENAME rouse.conf)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/systemd/rouse-generator.sh DESTINATION lib/systemd/system-generators
        RENAME rouse-generator)

# Installing again keeps the admin's settings.
file(GLOB settings CONFIGURE_DEPENDS *.yaml)
foreach(file IN LISTS settings)
  cmake_path(GET file FILENAME name)
  install(CODE "
    if(NOT EXISTS \"\$ENV{DESTDIR}${CMAKE_INSTALL_FULL_SYSCONFDIR}/rouse/${name}\")
      file(INSTALL \"${file}\" DESTINATION \"${CMAKE_INSTALL_FULL_SYSCONFDIR}/rouse\")
    endif()")
endforeach()

set(manual ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${manual}/rouse.1 ${manual}/rouse.yaml.5 ${manual}/rouse.bash ${manual}/_rouse
                   COMMAND rouse manual ${manual} DEPENDS rouse)
add_custom_target(manual ALL DEPENDS ${manual}/rouse.1)
install(FILES ${manual}/rouse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/rouse.yaml.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ${manual}/rouse.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME rouse)
install(FILES ${manual}/_rouse DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# Each folder here but the package's own: guest hooks, Prometheus rules, the dashboard and so on.
install(DIRECTORY ./ DESTINATION ${data_dir} USE_SOURCE_PERMISSIONS
        REGEX "/packaging/(\\./)?(debian|CMakeLists\\.txt|[^/]*\\.yaml)$" EXCLUDE
        PATTERN __pycache__ EXCLUDE)

# Laid out as in the source, so that the pages' links hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
file(RELATIVE_PATH data_from_docs ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/rouse)
install(CODE "
  file(CREATE_LINK \"${data_from_docs}\" \"\$ENV{DESTDIR}${CMAKE_INSTALL_FULL_DOCDIR}/packaging\" SYMBOLIC)")

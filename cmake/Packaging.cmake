# What `cmake --install` installs, and the .deb. scripts/package makes that and the tarball.

include(GNUInstallDirs)

install(TARGETS dowser)

# The program writes its own manual page and completion script, so that they match its flags.
set(generated ${PROJECT_BINARY_DIR}/install)
install(CODE "
  file(MAKE_DIRECTORY [[${generated}]])
  execute_process(COMMAND [[$<TARGET_FILE:dowser>]] man COMMAND gzip -9n
                  OUTPUT_FILE [[${generated}/dowser.1.gz]] COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND [[$<TARGET_FILE:dowser>]] completion
                  OUTPUT_FILE [[${generated}/dowser]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${generated}/dowser.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/dowser DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# systemd looks in lib/ on every architecture.
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system)
install(DIRECTORY proto deploy/kubernetes deploy/prometheus deploy/slurm
        DESTINATION ${CMAKE_INSTALL_DATADIR}/dowser)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Dowser maintainers <dowser@localhost>"
    CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
    "Dowser finds bedrock clumps, slime chunk patterns and slime farm sites, exactly.
One program is the coordinator, the worker and the client. It searches on NVIDIA
GPUs, or on the CPU where there is none.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/deploy/debian/postinst
    ${PROJECT_SOURCE_DIR}/deploy/debian/prerm ${PROJECT_SOURCE_DIR}/deploy/debian/postrm)
if(DOWSER_WITH_CUDA)
  # The CUDA runtime is linked in. The driver is loaded on demand, and may not be a package at all.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1 (>= 580)")
endif()
include(CPack)

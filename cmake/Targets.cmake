# How folders become targets. A new file in a folder needs no change here.

set(DOWSER_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${DOWSER_GENERATED})

# The keywords of the functions below, which hand their arguments on to each other.
set(DOWSER_TARGET_MARKS HOT COLD)
set(DOWSER_TARGET_LISTS FILES FOLDERS TREES EXCLUDE LINK COLD_FOLDERS)

# The sources of a target: FILES, and all under TREES or directly in FOLDERS, less EXCLUDE.
function(dowser_sources result)
  cmake_parse_arguments(arg "${DOWSER_TARGET_MARKS}" "" "${DOWSER_TARGET_LISTS}" ${ARGN})
  set(extensions cc)
  if(DOWSER_WITH_CUDA)
    list(APPEND extensions cu)
  endif()
  set(sources ${arg_FILES})
  foreach(extension IN LISTS extensions)
    foreach(folder IN LISTS arg_FOLDERS)
      file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.${extension})
      list(APPEND sources ${found})
    endforeach()
    foreach(tree IN LISTS arg_TREES)
      file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
           ${tree}/*.${extension})
      list(APPEND sources ${found})
    endforeach()
  endforeach()
  foreach(excluded IN LISTS arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${excluded}(/|$)")
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# HOT marks code that searches run through, which is optimised in every build. COLD marks code
# that neither a search nor a long list spends time in.
function(dowser_configure target)
  cmake_parse_arguments(arg "${DOWSER_TARGET_MARKS}" "" "${DOWSER_TARGET_LISTS}" ${ARGN})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PUBLIC ${DOWSER_GENERATED})
  target_link_libraries(${target} PUBLIC ${arg_LINK})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${DOWSER_CXX_FLAGS}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${DOWSER_CUDA_FLAGS}>")
  if(arg_COLD)
    dowser_optimise_less(${target} -O1)
  elseif(NOT arg_HOT)
    dowser_optimise_less(${target} -O2)
  endif()
  if(DOWSER_UNITY)
    dowser_join_folders(${target})
  endif()
endfunction()

# Most of a file's compile time goes to library headers, which the files of a folder share. Two of
# them may therefore not define the same name, even privately.
function(dowser_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  # Highway includes these again by their names.
  list(FILTER sources EXCLUDE REGEX "^worker/.*/cpu/|^core/.*/simd/")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(dowser_optimise_less target release_level)
  if(DOWSER_QUICK_BUILD)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  elseif(CMAKE_BUILD_TYPE STREQUAL Release)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${release_level}>)
  endif()
endfunction()

# With DOWSER_PCH, the libraries named share one precompiled header.
function(dowser_share_headers)
  if(NOT DOWSER_PCH)
    return()
  endif()
  file(CONFIGURE OUTPUT ${DOWSER_GENERATED}/service_headers.cc CONTENT "")
  add_library(dowser_headers OBJECT ${DOWSER_GENERATED}/service_headers.cc)
  dowser_configure(dowser_headers LINK fmt::fmt dowser_proto)
  target_precompile_headers(dowser_headers PRIVATE cmake/service_headers.h)
  # The compiler takes it only where the macros are the same, and gRPC's -pthread defines one.
  target_compile_options(dowser_headers PRIVATE -pthread)
  foreach(name IN LISTS ARGN)
    target_compile_options(dowser_${name} PRIVATE -pthread)
    target_precompile_headers(dowser_${name} REUSE_FROM dowser_headers)
  endforeach()
endfunction()

# COLD_FOLDERS are those of its folders that count as COLD.
function(dowser_library name)
  cmake_parse_arguments(arg "${DOWSER_TARGET_MARKS}" "" "${DOWSER_TARGET_LISTS}" ${ARGN})
  dowser_sources(sources ${ARGN})
  if(arg_COLD_FOLDERS)
    dowser_sources(cold_sources FOLDERS ${arg_COLD_FOLDERS} EXCLUDE ${arg_EXCLUDE})
    add_library(dowser_${name}_cold OBJECT ${cold_sources})
    dowser_configure(dowser_${name}_cold COLD LINK ${arg_LINK})
    list(REMOVE_ITEM sources ${cold_sources})
    list(APPEND sources $<TARGET_OBJECTS:dowser_${name}_cold>)
  endif()
  add_library(dowser_${name} STATIC ${sources})
  dowser_configure(dowser_${name} ${ARGN})
endfunction()

function(dowser_program name)
  dowser_sources(sources ${ARGN})
  add_executable(${name} ${sources})
  dowser_configure(${name} ${ARGN})
endfunction()

# Two libraries from proto/: the messages, and the gRPC stubs, which cost far more to compile.
function(dowser_protos messages stubs)
  set(root ${PROJECT_SOURCE_DIR}/proto)
  file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.proto)
  list(TRANSFORM protos PREPEND ${root}/ OUTPUT_VARIABLE proto_paths)
  foreach(proto IN LISTS protos)
    string(REGEX REPLACE "\\.proto$" "" stem ${DOWSER_GENERATED}/${proto})
    set(outputs ${stem}.pb.cc ${stem}.pb.h)
    set(flags --cpp_out=${DOWSER_GENERATED})
    list(APPEND message_sources ${stem}.pb.cc)
    if(proto MATCHES "_service\\.proto$")
      list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND flags --grpc_out=${DOWSER_GENERATED}
           --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
      list(APPEND stub_sources ${stem}.grpc.pb.cc)
    endif()
    add_custom_command(OUTPUT ${outputs} COMMAND protobuf::protoc -I ${root} ${flags} ${proto}
                       DEPENDS ${proto_paths} VERBATIM)
  endforeach()
  add_library(dowser_${messages} STATIC ${message_sources})
  target_include_directories(dowser_${messages} SYSTEM PUBLIC ${DOWSER_GENERATED})
  target_link_libraries(dowser_${messages} PUBLIC protobuf::libprotobuf)
  add_library(dowser_${stubs} STATIC ${stub_sources})
  target_link_libraries(dowser_${stubs} PUBLIC dowser_${messages} gRPC::grpc++)
  dowser_optimise_less(dowser_${messages} -O2)
  dowser_optimise_less(dowser_${stubs} -O1)
endfunction()

# Compiles files into a target. `header` declares `symbol`(), which lists them by name.
function(dowser_embed target header symbol)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME name)
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${DOWSER_GENERATED}/${header} @ONLY CONTENT [[
#pragma once
#include <vector>
#include "core/base/embedded_file.h"
namespace dowser {
std::vector<EmbeddedFile> @symbol@();
}
]])
  file(CONFIGURE OUTPUT ${DOWSER_GENERATED}/${symbol}.cc @ONLY CONTENT [[
#include "@header@"
std::vector<dowser::EmbeddedFile> dowser::@symbol@() {
  return {
@entries@  };
}
]])
  target_sources(${target} PRIVATE ${DOWSER_GENERATED}/${symbol}.cc)
  set_source_files_properties(${DOWSER_GENERATED}/${symbol}.cc
                              PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

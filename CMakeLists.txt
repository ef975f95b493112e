cmake_minimum_required(VERSION 3.25)

file(STRINGS core/base/version.h version_line REGEX "kVersion")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(dowser VERSION ${version} DESCRIPTION "Exhaustive GPU search of Minecraft worlds"
        LANGUAGES CXX)

option(DOWSER_CUDA "Build the CUDA engines if nvcc is found" ON)
option(DOWSER_TESTS "Build the tests and benchmarks" ON)
option(DOWSER_WERROR "Treat warnings as errors" OFF)
option(DOWSER_QUICK_BUILD "Optimise only core/ and the engines, to compile sooner" OFF)
option(DOWSER_UNITY "Compile the files of a folder together, which halves a cold build" ON)
option(DOWSER_PCH "Precompile common headers instead of using ccache, for a quick first build" OFF)
option(DOWSER_FUZZER "Build dowser-fuzz, which needs Clang and the address sanitizer" OFF)
set(DOWSER_SANITIZERS "" CACHE STRING "For -fsanitize=, such as address,undefined or thread")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# Rules, with no I/O but the reading of region files. Only the kinds know protobuf.
dowser_library(core HOT TREES core EXCLUDE core/kinds core/typed
               LINK fmt::fmt hwy::hwy PkgConfig::GMP ZLIB::ZLIB PkgConfig::SAVES)
# A biome must be the same on every machine, and a fused multiply-add rounds differently.
dowser_sources(biome_sources TREES core/world/biome)
set_source_files_properties(${biome_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
dowser_library(typed HOT TREES core/typed LINK dowser_core PkgConfig::RE2 ${CSV_LIBRARY})
dowser_protos(proto rpc)
dowser_library(kinds TREES core/kinds LINK dowser_core dowser_proto)

# The engines need neither protobuf nor gRPC, so they can be built on a bare GPU host.
if(DOWSER_WITH_CUDA)
  set(cuda_device worker/device/cuda/device.cu)
else()
  set(cuda_device worker/device/cuda/no_cuda.cc)
endif()
dowser_library(devices HOT FOLDERS worker/device TREES worker/fields
               FILES worker/device/cpu/thread_pool.cc worker/device/cuda/kernel_roll.cc
                     worker/device/cuda/smaller_card.cc ${cuda_device}
               LINK dowser_core Threads::Threads)
set(DOWSER_FINDERS clump pattern formation density coxeter claims races recover)
foreach(finder IN LISTS DOWSER_FINDERS)
  dowser_library(${finder}_engines HOT TREES worker/${finder} LINK dowser_devices)
  list(APPEND all_engines dowser_${finder}_engines)
endforeach()
dowser_library(engines FILES worker/engines.cc worker/selftest.cc LINK dowser_kinds ${all_engines})

dowser_library(net COLD TREES net LINK dowser_core dowser_rpc OpenSSL::Crypto spdlog::spdlog)
dowser_library(worker TREES worker/loop LINK dowser_engines dowser_net)

dowser_library(server TREES server EXCLUDE server/web COLD_FOLDERS server server/access server/rpc
               LINK dowser_kinds dowser_net SQLiteCpp SQLite::SQLite3 gRPC::grpc++_reflection)
dowser_embed(dowser_server migrations/embedded.h migration_files migrations/*.sql)

dowser_library(pictures COLD TREES pictures LINK dowser_kinds PNG::PNG)
dowser_library(web COLD TREES server/web
               LINK dowser_server dowser_pictures dowser_typed OpenSSL::SSL PkgConfig::HTTPLIB
                    PkgConfig::PROMETHEUS)
dowser_embed(dowser_web server/web/embedded.h web_files server/web/assets/*)

dowser_library(client TREES client EXCLUDE client/main.cc LINK dowser_web dowser_worker
               COLD_FOLDERS client client/benchmark client/cli client/commands client/flags
                            client/inspect client/recover client/remote)
dowser_program(dowser FILES client/main.cc LINK dowser_client)
dowser_share_headers(kinds net worker server server_cold pictures web client client_cold)
include(cmake/HealthProto.cmake)
include(cmake/Packaging.cmake)

if(DOWSER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

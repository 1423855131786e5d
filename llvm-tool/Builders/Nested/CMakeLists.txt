target_sources(
  LLVMPGOCore PRIVATE
  BuildFiles.cpp
  CacheForwarding.cpp
  ConfigureTrace.cpp
  Destinations.cpp
  Environment.cpp
  FileCopy.cpp
  Injection.cpp
  InstalledLibraries.cpp
  Manifest.cpp
  Mirror.cpp
  NestedBuilder.cpp
  NestedTree.cpp
  Preset.cpp
  Repository.cpp
  Watch.cpp)

target_sources(
  LLVMPGOCore PRIVATE
  CacheForwarding.cpp
  Injection.cpp
  Manifest.cpp
  NestedBuilder.cpp
  Preset.cpp)

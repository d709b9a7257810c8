lockstep_layer(fetch USES base LINKS CURL::libcurl LibArchive::LibArchive TEST_LINKS PkgConfig::httplib LibArchive::LibArchive)

add_library(async INTERFACE)
depositd_expose_headers(async INTERFACE)

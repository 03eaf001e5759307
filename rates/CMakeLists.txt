depositd_module(rates PUBLIC chains net PRIVATE simdjson::simdjson)

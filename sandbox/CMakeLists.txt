depositd_module(sandbox PUBLIC Boost::json keys net)

depositd_module(sandbox PUBLIC Boost::json chains net os)

depositd_module(events PUBLIC Boost::json chains net)

depositd_module(core PUBLIC codec Boost::headers)

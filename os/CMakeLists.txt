depositd_module(os PUBLIC codec)

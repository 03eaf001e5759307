// jemalloc reads this setting at start-up. With one arena, any thread can reuse memory that another
// thread has freed. Memory that stays unused is returned to the system.
extern "C" {
const char* malloc_conf = "narenas:1,background_thread:true,dirty_decay_ms:1000";
}

/* The profilers' and allocators' own frames, which pprof drops from these formats once they have names. */
#ifndef FORMAT_LEGACY_OWN_FRAMES_H
#define FORMAT_LEGACY_OWN_FRAMES_H

#define SIGNAL_FRAMES                                                                                        \
    "ProfileData::Add|(ProfileData|CpuProfiler)::prof_handler|__pthread_sighandler|__restore"

#define LOCK_FRAMES                                                                                          \
    "(base::)?(RecordLock|SubmitMutex|SubmitSpinLock)ProfileData.*|"                                         \
    "((base::)?Mutex::)?(AwaitCommon|Unlock|ReaderUnlock).*|((base::)?MutexLock::)?~MutexLock.*|"            \
    "(SpinLock::)?(Slow)?Unlock.*|(SpinLockHolder::)?~SpinLockHolder.*"

#define ALLOCATOR_FRAMES                                                                                     \
    "(tc_)?(malloc|calloc|realloc|valloc|pvalloc|memalign|posix_memalign|free|cfree)|"                       \
    "tc_(new|newarray)(_nothrow)?|tc_delete(array)?|tcmalloc::.*|"                                           \
    "malloc_zone_(malloc|calloc|realloc|valloc|memalign|free)|__posix_memalign|__libc_malloc|"               \
    "(::)?do_malloc(_no_errno|_pages)?|do_memalign|DoSampledAllocation|cpp_alloc|"                           \
    "operator new(\\[\\])?|__builtin_(vec_)?(new|delete)|_M_allocate|"                                       \
    "((__gnu_cxx::new_allocator|__malloc_alloc_template|simple_alloc)::)?allocate|"                          \
    "BaseArena::.*|MallocedMemBlock::MallocedMemBlock|runtime\\..*"

#define JEMALLOC_FRAMES                                                                                      \
    "(_rjem_)?(je_)?(malloc(_default)?|realloc|calloc|[mr]allocx|aligned_alloc|posix_memalign)|"             \
    "(_rjem_)?(je_)?prof_(backtrace(_impl)?|tctx_create|alloc_prep)|imalloc(_body)?|newImpl|fallback_impl"

/* Go's runtime is dropped as an allocator, but these call back into the program. */
#define ALLOCATOR_FRAMES_KEPT "runtime\\.(panic|reflectcall|call[0-9]*)"

#endif

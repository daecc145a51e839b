#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool resolve(struct library *library, struct error *err)
{
    void *handle = dlopen(library->file, RTLD_NOW | RTLD_LOCAL);

    for (size_t i = 0; handle && i < library->symbol_count; i++) {
        void *function = dlsym(handle, library->symbols[i].name);

        memcpy(library->symbols[i].slot, &function, sizeof function);
        if (!function)
            handle = NULL;
    }
    library->handle = handle;
    return handle || error_set_kind(err, ERROR_UNSUPPORTED, "this needs the package %s: %s", library->package,
                                    dlerror());
}

bool library_load(struct library *library, struct error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);

    bool ok = library->handle || resolve(library, err);

    pthread_mutex_unlock(&lock);
    return ok;
}

bool library_absent(const char *feature, const char *package, struct error *err)
{
    if (!*package)
        return error_set_kind(err, ERROR_UNSUPPORTED,
                              "this build cannot %s: this system has no library for that", feature);
    return error_set_kind(err, ERROR_UNSUPPORTED, "this build cannot %s: install %s and build again", feature,
                          package);
}

/* The callbacks that an application wants when an object goes. */
#pragma once

#include <CL/cl.h>

struct lw_destructor {
    struct lw_destructor *next; /* owned; registered earlier */
    union {
        void(CL_CALLBACK *of_context)(cl_context context, void *user_data);
        void(CL_CALLBACK *of_memory)(cl_mem memory, void *user_data);
        void(CL_CALLBACK *of_program)(cl_program program, void *user_data);
    };
    void *user_data;
};

typedef _Atomic(struct lw_destructor *) lw_destructors;

/* Any thread may add. */
cl_int lw_destructors_add(lw_destructors *list, struct lw_destructor destructor);
/* Calls and frees them, the newest first. */
void lw_destructors_run(lw_destructors *list, void *object);

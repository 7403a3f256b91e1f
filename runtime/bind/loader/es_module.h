#ifndef RT_BIND_LOADER_ES_MODULE_H
#define RT_BIND_LOADER_ES_MODULE_H

#include "core/class.h"

extern rt_class rt_es_module_class;

#endif

// CUPTI as an ordinary user finds it, less the activity records.

#include <cupti_callbacks.h>
#include <cupti_profiler_target.h>

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*subscriber*/, CUpti_CallbackFunc /*callback*/,
                           void* /*data*/) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*subscriber*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params* /*block*/) {
  return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
}

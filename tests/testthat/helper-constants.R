local_constant <- function(name, value, envir = parent.frame()) {
  namespace <- asNamespace("ogbart")
  previous <- namespace[[name]]
  rlang::env_binding_unlock(namespace, name)
  withr::defer(assign(name, previous, namespace), envir)
  assign(name, value, namespace)
}

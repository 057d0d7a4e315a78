// R looks for this name; extendr registers the routines.
void R_init_ogbart_extendr(void *dll);
void ogbart_prepare_memory(void);

void R_init_ogbart(void *dll) {
  R_init_ogbart_extendr(dll);
  ogbart_prepare_memory();
}

// An assertion that fails ends the launch with its text, as on a GPU.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : TEXELSCOPE_FAIL("failed the assertion `" #__VA_ARGS__ "`"))
#endif

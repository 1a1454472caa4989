// Code under test that is in a shared library.

int subject_answer(int asked) { return asked; }

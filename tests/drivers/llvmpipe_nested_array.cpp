// Rusticl 22.3 takes an array of arrays in a kernel's argument for an array of numbers, and so
// refuses the argument's true size.

#include "driver.hpp"

struct Table {
    int rows[2][3];
};

int main() try {
    const Driver driver;
    const std::string source = "typedef struct { int rows[2][3]; } Table;"
                               "kernel void last(Table table, global int* out) {"
                               "    *out = table.rows[1][2];"
                               "}";
    cl::Kernel(driver.build(source), "last").setArg(0, Table{});
} catch (const std::exception& error) {
    return report(error);
}

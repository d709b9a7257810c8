#include <lockstep/gtest.h>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return lockstep::RunAllTests(".");
}

#include "../../lib/backend/NvidiaListing.h"

#include <catch2/catch.hpp>

using namespace clang::gputidy;

TEST_CASE("machine code's loops come from its jumps, not from its layout") {
  NvidiaListing listing(R"(
.text.k:
k:
        /*0000*/       MOV R1, RZ ;
.L_x_0:
	//## File "/a.cu", line 7
        /*0010*/       BRA.DIV ~URZ, `(.L_x_3) ;
.L_x_1:
        /*0020*/       LDG.E.128 R4, [R2.64] ;
        /*0030*/       DFMA R4, R4, R4, R4 ;
        /*0040*/       CALL.REL.NOINC `($__internal_0_$slowpath) ;
	//## File "/a.cu", line 6
        /*0050*/  @!P0 BRA `(.L_x_0) ;
        /*0060*/   @P1 BRA `(.L_x_4) ;
.L_x_2:
        /*0070*/       STG.E.U8 [R2.64], R4 ;
        /*0080*/       EXIT ;
.L_x_3:
        /*0090*/       BRA `(.L_x_1) ;
.L_x_4:
        /*00a0*/       BRA `(.L_x_2) ;
.L_x_5:
        /*00b0*/       BRA `(.L_x_5);
$__internal_0_$slowpath:
        /*00c0*/       LDG.E R4, [R2.64] ;
        /*00d0*/       RET.REL.NODEC R10 `(k) ;
)",
                        false);
  ListedLoop kernel = listing.loopsOf("k");
  CHECK(kernel.own.counts.instructions == 5);
  CHECK(kernel.own.storedBytes == 1);
  CHECK(kernel.own.loadedBytes == 0);
  REQUIRE(kernel.inner.size() == 1);
  const ListedLoop &loop = kernel.inner.front();
  CHECK(loop.own.counts.instructions == 6);
  CHECK(loop.own.counts.doubleOperations == 1);
  CHECK(loop.own.loadedBytes == 16);
  CHECK(loop.lines.front().line == 6);
}

#include "catch.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::io {
namespace {

using Points = std::vector<std::array<double, 3>>;
using Color = std::array<std::uint8_t, 3>;

Points two_points() {
    return {{1.5, -2, 3}, {4, 5.25, 6}};
}

Cloud read_as(const std::string& name, const std::string& bytes) {
    const test::TemporaryFolder folder;
    write_file(folder.path() / name, bytes);
    return read_cloud(folder.path() / name);
}

// The values' bytes, on a little-endian host.
template <class T> std::string raw(std::initializer_list<T> values, bool reversed = false) {
    std::string bytes;
    for (const T value : values) {
        std::string item(sizeof(T), '\0');
        std::memcpy(item.data(), &value, sizeof(T));
        bytes += reversed ? std::string(item.rbegin(), item.rend()) : item;
    }
    return bytes;
}

std::string pcd_header(const std::string& encoding, const std::string& width = "2") {
    return "# comment\nVERSION 0.7\nFIELDS _ x y z rgb\nSIZE 1 4 4 8 4\nTYPE U F F F F\n"
           "COUNT 3 1 1 1 1\nWIDTH " +
           width + "\nHEIGHT 1\nVIEWPOINT 7 8 9 1 0 0 0\nDATA " + encoding + "\n";
}

std::string binary_pcd() {
    return pcd_header("binary") + "abc" + raw({1.5F, -2.0F}) + raw({3.0}) + raw({0x010203}) +
           "def" + raw({4.0F, 5.25F}) + raw({6.0}) + raw({0x010203});
}

std::string compressed_pcd() {
    const std::string rest = raw({1.5F, 4.0F, -2.0F, 5.25F}) + raw({3.0, 6.0});
    // One literal and five copies of it; 32 literals; four literals and a copy of them.
    const std::string packed = raw<std::uint8_t>({0, 'a', 3 << 5, 0, 31}) + rest + '\3' +
                               raw({0x010203}) + raw<std::uint8_t>({2 << 5, 3});
    return pcd_header("binary_compressed") + raw({static_cast<int>(packed.size()), 46}) + packed;
}

std::string ply_header(const std::string& format, const std::string& count = "2") {
    return "ply\nformat " + format +
           " 1.0\ncomment a, b; c\nelement face 1\nproperty list uchar int vertex_indices\n"
           "element vertex " +
           count +
           "\nproperty uchar flag\nproperty double x\nproperty float32 y\nproperty short z\n"
           "property list uchar uchar views\nelement edge 1\nproperty int a\nend_header\n";
}

std::string binary_ply(bool big) {
    const auto vertex = [&](double x, float y, short z) {
        return "f" + raw({x}, big) + raw({y}, big) + raw({z}, big) + "\2vv";
    };
    return ply_header(big ? "binary_big_endian" : "binary_little_endian") + '\3' +
           raw({0, 1, 0}, big) + vertex(1.5, -2, 3) + vertex(4, 5.25F, 6) + raw({1}, big);
}

std::string ascii_ply() {
    return ply_header("ascii") + "3 0 1 0\n0 1.5 -2 3 0\n0 4 5.25 6 1 9\n7";
}

TEST_CASE("PCD files give the same cloud in every encoding") {
    const std::string ascii =
        pcd_header("ascii") + "0 0 0 1.5 -2 3 66051\r\n\r\n0 0 0 4 5.25 6 9.2557e-41\r\n";
    for (const std::string& bytes : {ascii, binary_pcd(), compressed_pcd()}) {
        const Cloud cloud = read_as("a.PCD", bytes);
        CHECK(cloud.points == two_points());
        CHECK(cloud.colors == std::vector(2, Color{1, 2, 3}));
        CHECK(cloud.viewpoint == std::array{7.0, 8.0, 9.0});
    }
}

TEST_CASE("an organised PCD keeps its width and its holes") {
    const Cloud cloud =
        read_as("a.pcd", "FIELDS x y z\nWIDTH 1\nHEIGHT 2\nDATA ascii\nnan nan nan\n1 2 3\n");
    CHECK(cloud.width == 1);
    CHECK(std::isnan(cloud.points.at(0)[0]));
    CHECK(cloud.points.at(1)[2] == 3);
}

TEST_CASE("PLY files give the same cloud in every format, with faces first") {
    for (const std::string& bytes : {ascii_ply(), binary_ply(false), binary_ply(true)}) {
        CHECK(read_as("a.ply", bytes).points == two_points());
    }
}

TEST_CASE("lidar sweeps and arrays give their first three columns") {
    const std::string first = raw({1.5F, -2.0F, 3.0F, 0.5F});
    const std::string second = raw({4.0F, 5.25F, 6.0F, 0.5F});
    CHECK(read_as("a.bin", first + second).points == two_points());
    CHECK(read_as("a.pcd.bin", first + "ring" + second + "ring").points == two_points());

    const test::TemporaryFolder folder;
    const auto file = folder.path() / "a.npy";
    const std::array values{1.5, -2.0, 3.0, 0.0, 4.0, 5.25, 6.0, 0.0};
    write_npy(file, {values.data(), {2, 4}});
    CHECK(read_cloud(file).points == two_points());
    write_npy(file, {values.data(), {1, 2, 4}});
    CHECK(read_cloud(file).width == 2);
    write_npy(file, {values.data(), {4, 2}});
    CHECK_THROWS_WITH(read_cloud(file), mentions("(4, 2)"));
}

TEST_CASE("text clouds load as people save them") {
    const std::string text = GENERATE(
        as<std::string>(), "1.5 -2 3\n4 5.25 6", "1.5,-2,3,255\n4,5.25,6,0\n",
        "\xEF\xBB\xBFX;Y;Z\r\n1,5;-2;3\r\n\r\n4;5,25;6\r\n", "1,5\t-2\t3\n4\t5,25\t6\n",
        "1,5 -2 3\n4 5,25 6\n", "//X,Y,Z\n# note\n1.5, -2, 3\n4, 5.25, 6\n",
        "name,\"Z (m)\",X [m],Y [m]\na,3,1.5,-2\nb,6,4,5.25\n", "2\n1.5 -2 3 -1024\n4 5.25 6 7\n",
        "1\n1.5 -2 3\n1\n4 5.25 6\n", "Scan 7\nof the hall's east wing\n1.5 -2 3\n4 5.25 6\n",
        "Point,Northing,Easting,Elevation\n1,-2,1.5,3\n2,5.25,4,6\n", "1.5 -2 3\r4 5.25 6\r",
        "# id x y z\n1 1.5 -2 3\n2 4 5.25 6\n", "//Z,X,Y\n3,1.5,-2\n6,4,5.25\n",
        "# z y x would be wrong\n1.5 -2 3\n4 5.25 6\n", "X (m) Y (m) Z (m)\n1.5 -2 3\n4 5.25 6\n");
    CAPTURE(text);
    CHECK(read_as("a.xyz", text).points == two_points());
}

TEST_CASE("coordinates are found under the names that programs give them") {
    const std::string text = GENERATE(
        as<std::string>(), "id,pos_x,pos_y,pos_z\n7,1.5,-2,3\n8,4,5.25,6\n",
        "id;x_m;y_m;z_m\n7;1,5;-2;3\n8;4;5,25;6\n",
        "\"U:0\",\"U:1\",\"U:2\",\"Points:0\",\"Points:1\",\"Points:2\"\n0,0,0,1.5,-2,3\n0,0,0,4,5."
        "25,6\n",
        "vx vy vz Position.Z Position.Y Position.X\n0 0 0 3 -2 1.5\n0 0 0 6 5.25 4\n",
        ",x,y,z\n0,1.5,-2,3\n1,4,5.25,6\n", "x,y,z,note\n1.5,-2,3,wall; north\n4,5.25,6,\n",
        "1.5\t-2\t3\twall, north\n4\t5.25\t6\tdoor\n", "1.5\t\t-2\t\t3\n4\t\t5.25\t6\n",
        "i\tx\ty\tz\n\t1.5\t-2\t3\n9\t4\t5.25\t6\n", "x,y,z\nm,m,m\n1.5,-2,3\n4,5.25,6\n,,\n");
    CAPTURE(text);
    CHECK(read_as("a.csv", text).points == two_points());
}

TEST_CASE("a table whose coordinates are in doubt is refused, until its columns are chosen") {
    const auto refuses = [](const std::string& text, const char* cause) {
        CAPTURE(text);
        CHECK_THROWS_WITH(read_as("a.csv", text), mentions(cause));
    };
    refuses("id,lat,lon,alt\n1,52.1,4.3,9\n", "\"lat\", \"lon\"");
    refuses("first second third\n1 2 3\n", "--columns");
    refuses("pos_x,pos_y,pos_z,world_x,world_y,world_z\n1,2,3,4,5,6\n", "--columns");
    refuses("x_m,y_m,z_mm\n1,2,3\n", "--columns");
    refuses("x (m),y (m),z (ft)\n1,2,3\n", "different units");
    refuses("1 .5 .6 .7\n2 .1 .2 .3\n3 .4 .2 .9\n", "counts its rows");
    refuses("x y z\n\"1\" 5 6 7\n\"2\" 1 2 3\n\"3\" 4 2 9\n", "counts its rows");
    refuses("1\t2\t3\t9\n4\t5\t\t50\n", "line 2");
    refuses("4\t5\t\t50\n1\t2\t3\t9\n", "line 1");

    const test::TemporaryFolder folder;
    const auto file = folder.path() / "a.csv";
    write_file(file, "id,Up,a,b\n1,3,1.5,-2\n2,6,4,5.25\n");
    const Cloud cloud = read_cloud(file, {"a", "4", "UP"});
    CHECK(cloud.points == two_points());
    CHECK_THAT(cloud.reading, mentions("a, b, up"));
    CHECK_THROWS_WITH(read_cloud(file, {"a", "b", "5"}), mentions("no column"));
}

TEST_CASE("rows without coordinates keep their indices") {
    const std::string hole =
        GENERATE("NA,NA,NA", ",,", "#N/A,#N/A,#N/A", "null,null,null", "nan,nan,nan");
    const Points points =
        read_as("a.csv", "x,y,z\n" + hole + "\n1,2,3\n" + hole + "\n4,5,6\n").points;
    REQUIRE(points.size() == 4);
    CHECK((std::isnan(points[0][0]) && std::isnan(points[2][2])));
    CHECK((points[1][0] == 1 && points[3][0] == 4));
}

TEST_CASE("colours are the file's, on whichever scale it keeps them") {
    const auto ply = [](const std::string& type, const std::string& color) {
        return read_as(
            "a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                     "property list uchar int seen\nproperty float z\nproperty " +
                         type + " red\nproperty " + type + " green\nproperty " + type +
                         " blue\nend_header\n1 2 2 8 9 3 " + color + "\n");
    };
    const std::vector<Color> expected{{200, 1, 0}};
    CHECK(ply("float", "200 1 0").points == Points{{1, 2, 3}});
    CHECK(ply("float", "200 1 0").colors == expected);
    CHECK(ply("float", "0.7843 0.004 0").colors == expected);
    CHECK(ply("ushort", "51400 257 0").colors == expected);
    CHECK(read_as("a.pts", "1\n1 2 3 -1024 200 1 0\n").colors == expected);
    CHECK(read_as("a.csv", "x,y,z,r,g,b\n1,2,3,0.7843,0.004,0\n").colors == expected);
    CHECK(read_as("a.pcd", "FIELDS x y z rgb\nTYPE F F F I\nPOINTS 1\nDATA ascii\n1 2 3 -3669760\n")
              .colors == expected);
}

TEST_CASE("every cut of a binary file is an error, never a shorter cloud") {
    for (const auto& [name, bytes] : {std::pair{"a.pcd", binary_pcd()},
                                      {"a.pcd", compressed_pcd()},
                                      {"a.ply", binary_ply(true)},
                                      {"a.ply", ascii_ply()}}) {
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            CAPTURE(name, size);
            CHECK_THROWS_AS(read_as(name, bytes.substr(0, size)), FileError);
        }
    }
}

TEST_CASE("a file that promises more than it holds is refused with its cause") {
    const auto refuses = [](const char* name, const std::string& bytes, const char* cause) {
        CAPTURE(bytes);
        CHECK_THROWS_WITH(read_as(name, bytes), mentions(cause) && mentions(name));
    };
    refuses("a.pcd", pcd_header("binary", "1000000000"), "truncated");
    refuses("a.pcd", pcd_header("ascii", "1000000000") + "1", "truncated");
    refuses("a.pcd", pcd_header("binary", "9000000000000"), "limit");
    refuses("a.pcd", pcd_header("binary", "-1"), "negative");
    refuses("a.pcd", pcd_header("binary_compressed", "90000000") + raw({1, 2070000000}) + "x",
            "does not hold");
    refuses("a.pcd", "POINTS 3\n" + binary_pcd(), "WIDTH x HEIGHT");
    refuses("a.pcd", "FIELDS x y\nPOINTS 0\nDATA ascii\n", "no x, y and z");
    refuses("a.pcd", pcd_header("zip"), "encoding");
    refuses("a.ply", ply_header("binary_little_endian", "1000000000"), "truncated");
    refuses("a.ply", ply_header("ascii", "1000000000"), "truncated");
    refuses("a.bin", std::string(20, 'x'), "truncated");
    refuses("a.pts", "3\n1 2 3\n4 5 6\n", "truncated");
    refuses("a.xyz", "1 2 3 9 9\n4 5 6", "truncated");
    refuses("a.xyz", "1 2 3\n4 five 6\n", "line 2");
    refuses("a.xyz", "1 2\n3 4\n", "3 values");
    refuses("a.csv", "x,y,z\n", "no points");
    refuses("a.las", "LASF", "truncated");
    refuses("a.e57", "ASTM-E57", "format");
}

TEST_CASE("damaged bytes give a cloud or a FileError") {
    test::Random random(1);
    int refused = 0;
    for (int round = 0; round < 600; ++round) {
        const bool pcd = round % 2 == 0;
        std::string bytes = pcd ? compressed_pcd() : binary_ply(false);
        bytes[random.bits() % bytes.size()] = static_cast<char>(random.bits());
        try {
            read_as(pcd ? "a.pcd" : "a.ply", bytes);
        } catch (const FileError&) {
            ++refused;
        }
    }
    CHECK(refused > 100);
}

TEST_CASE("write_ply keeps every attribute, and doubles only where they are needed") {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / "a.ply";
    Cloud cloud;
    cloud.points = two_points();
    write_ply(file, cloud);
    CHECK_THAT(read_file(file), mentions("property float x"));

    cloud.points[1][1] = 5648349.895;
    cloud.normals = {{0, 0, 1}, {0.6F, 0.8F, 0}};
    cloud.colors = {{1, 2, 3}, {255, 0, 9}};
    cloud.curvature = {0, 0.25F};
    write_ply(file, cloud);
    const Cloud read = read_cloud(file);
    CHECK(read.points == cloud.points);
    CHECK(read.normals == cloud.normals);
    CHECK(read.colors == cloud.colors);
    CHECK(read.curvature == cloud.curvature);
    cloud.colors.pop_back();
    CHECK_THROWS_WITH(write_ply(file, cloud), mentions("colors"));
}

TEST_CASE("all real clouds load with their published sizes", "[data]") {
    const auto load = [](const std::string& name) {
        return read_cloud(test::data_path("clouds/" + name));
    };
    for (const auto& [name, size] : {std::pair{"pcd/bunny.pcd", 397U},
                                     {"pcd/bun0.pcd", 397},
                                     {"pcd/colored_cloud.pcd", 1000},
                                     {"pcd/office1_keypoints.pcd", 1318},
                                     {"pcd/car6.pcd", 10031},
                                     {"pcd/milk_color.pcd", 13704},
                                     {"ply/bunny.ply", 8171},
                                     {"ply/pond.ply", 70051},
                                     {"velodyne/000001.bin", 120268}}) {
        CAPTURE(name);
        CHECK(load(name).points.size() == size);
    }
    const Cloud office = load("pcd/office1.pcd");
    CHECK(office.width == 640);
    CHECK(std::count_if(office.points.begin(), office.points.end(),
                        [](const auto& p) { return std::isfinite(p[2]); }) == 254456);
    const Points shelf = load("ply/platonic_shelf.ply").points;
    CHECK(shelf.size() == 50);
    CHECK(load("ply/platonic_shelf_big_endian.ply").points == shelf);
    CHECK(load("ply/platonic_shelf_ascii.ply").points.at(49)[0] == Approx(shelf.at(49)[0]));
    CHECK(load("xyz/points_agisoft.xyz").points.at(0)[1] == 5648349.895035);
}

} // namespace
} // namespace ocellus::io

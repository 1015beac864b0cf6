#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace sightline::tests {

/// Cells by the names of their columns.
using TableRow = std::map<std::string, std::string>;

/// Reads a tab-separated file with a header.
inline std::vector<TableRow> read_table(const std::filesystem::path& file) {
    std::ifstream table(file);
    std::string header;
    std::getline(table, header);
    std::vector<TableRow> rows;
    for (std::string line; std::getline(table, line);) {
        std::istringstream columns(header);
        std::istringstream cells(line);
        TableRow& row = rows.emplace_back();
        for (std::string column; std::getline(columns, column, '\t');)
            std::getline(cells, row[column], '\t');
    }
    return rows;
}

}  // namespace sightline::tests

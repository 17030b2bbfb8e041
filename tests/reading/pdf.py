import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf(title, text):
    """A PDF of one page with one line of Latin text."""

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, file, content = PdfWriter(), io.BytesIO(), DecodedStreamObject()
    page = writer.add_blank_page(600, 800)
    font = dictionary(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
    content.set_data(f"BT /F1 10 Tf 20 700 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.add_metadata({"/Title": title})
    writer.write(file)
    return file.getvalue()

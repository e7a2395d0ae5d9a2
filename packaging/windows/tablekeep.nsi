; Installs for one user, with no administrator. packaging/installers.py passes in VERSION, BUNDLE,
; ICON, KILOBYTES and OUTPUT. /S installs or uninstalls silently, and /D=FOLDER chooses the place.

; Debian's NSIS can make a 64-bit installer. The one for Windows makes only 32-bit ones.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define UNINSTALLERS "Software\Microsoft\Windows\CurrentVersion\Uninstall"
!define ENTRY "${UNINSTALLERS}\app.tablekeep.Tablekeep"
; Version 0.1.0 was packed with Inno Setup, which keeps its entry here.
!define INNO_ENTRY "${ENTRY}_is1"
!define EXTENSION "Software\Classes\.tablekeep"
!define DOCUMENT "Tablekeep.Document"
!define SHORTCUT "$SMPROGRAMS\Tablekeep.lnk"

Name Tablekeep
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off
BrandingText "Tablekeep ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Tablekeep ${VERSION} for you alone, in place of any earlier version.$\n$\nYour characters and campaigns stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\tablekeep.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your library of characters and campaigns stays where it is."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; The folder of the version that is already installed, if there is one.
Var Earlier

; Windows lets nobody write to a running program. The user closes it, since a fight may be on.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Tablekeep is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only the program's own files go, since a user may keep a library in the same folder.
!macro RemoveProgram FOLDER
  !insertmacro WaitUntilClosed "${FOLDER}\tablekeep.exe"
  !insertmacro WaitUntilClosed "${FOLDER}\tablekeep-cli.exe"
  ${If} ${FileExists} "${FOLDER}\_internal\tablekeep_resources\*.*"
    RMDir /r "${FOLDER}\_internal"
  ${EndIf}
  Delete "${FOLDER}\tablekeep.exe"
  Delete "${FOLDER}\tablekeep-cli.exe"
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Tablekeep needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
  SetRegView 64
  ReadRegStr $Earlier HKCU "${ENTRY}" InstallLocation
  ${If} $Earlier == ""
    ReadRegStr $Earlier HKCU "${INNO_ENTRY}" "Inno Setup: App Path"
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR $Earlier
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Tablekeep"
  ${EndIf}
FunctionEnd

; Inno Setup could also install for all users. Only its own uninstaller can ask to undo that.
Function OfferToRemoveSharedCopy
  ReadRegStr $1 HKLM "${INNO_ENTRY}" UninstallString
  ${If} $1 != ""
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION "An earlier Tablekeep is installed for everyone on this computer. Remove it? That needs an administrator, and leaves every library alone." /SD IDNO IDYES`
    ExecWait "$1 /SILENT /NORESTART"
  ${EndIf}
FunctionEnd

Section
  ${If} $Earlier != ""
    !insertmacro RemoveProgram $Earlier
    Delete "$Earlier\uninstall.exe"
    ReadRegStr $1 HKCU "${INNO_ENTRY}" UninstallString
    ${If} $1 != ""
      Delete "$Earlier\unins000.exe"
      Delete "$Earlier\unins000.dat"
      DeleteRegKey HKCU "${INNO_ENTRY}"
    ${EndIf}
    RMDir $Earlier
  ${EndIf}
  Call OfferToRemoveSharedCopy
  !insertmacro RemoveProgram $INSTDIR

  SetOutPath $INSTDIR
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\tablekeep.exe"

  WriteRegStr HKCU "${EXTENSION}" "" "${DOCUMENT}"
  WriteRegStr HKCU "Software\Classes\${DOCUMENT}" "" "Tablekeep document"
  WriteRegStr HKCU "Software\Classes\${DOCUMENT}\DefaultIcon" "" "$INSTDIR\tablekeep.exe,0"
  WriteRegStr HKCU "Software\Classes\${DOCUMENT}\shell\open\command" "" '"$INSTDIR\tablekeep.exe" "%1"'
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${ENTRY}" DisplayName Tablekeep
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\tablekeep.exe"
  WriteRegStr HKCU "${ENTRY}" Publisher "The Tablekeep authors"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  SetRegView 64
  !insertmacro RemoveProgram $INSTDIR
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "${SHORTCUT}"

  ReadRegStr $0 HKCU "${EXTENSION}" ""
  ${If} $0 == "${DOCUMENT}"
    DeleteRegKey HKCU "${EXTENSION}"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${DOCUMENT}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro AnnounceAssociations
SectionEnd
